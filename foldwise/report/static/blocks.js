// Builds what report/steps.py and report/cubes.py describe: stepped solids, and stacks of unit cubes.
(() => {
  const { INK, vector, mean, geometry, layer, texture, fade } = Bodies;
  const GHOST = 0.22, LIT = "#ffd84d";
  // Each role has a sign as well as a colour. The legend in report.css has the same.
  const ROLES = {
    seen: { colour: "#dbe5ff" },
    hidden: { colour: "#d9dce3", hatched: true },
    possible: { colour: "#ffffff", sign: "?", opacity: 0.55 },
    added: { colour: "#ffe3b3", sign: "+" },
  };
  const SQUARE = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]];

  // The unit squares between filled and empty cells, about the middle of the whole cube.
  function block(heights, colour) {
    const side = heights.length, points = [];
    const filled = ([x, y, z]) => z >= 0 && z < (heights[x]?.[y] ?? 0);
    const extremes = [];
    for (let cell = 0; cell < (side + 1) ** 3; cell++) {
      const at = [cell % (side + 1), Math.floor(cell / (side + 1)) % (side + 1), Math.floor(cell / (side + 1) ** 2)];
      for (let axis = 0; axis < 3; axis++) {
        const before = filled(at.map((value, k) => value - (k === axis)));
        if (before === filled(at)) continue;
        const square = SQUARE.map(([u, v]) =>
          vector(at.map((value, k) => value - side / 2 + u * (k === (axis + 1) % 3) + v * (k === (axis + 2) % 3))),
        );
        points.push(...(before ? square : square.reverse()));
      }
    }
    const shape = geometry(points), edges = new THREE.EdgesGeometry(shape);
    for (let k = 0; k < edges.attributes.position.count; k++) {
      extremes.push(new THREE.Vector3().fromBufferAttribute(edges.attributes.position, k));
    }
    const node = new THREE.Group().add(
      new THREE.Mesh(shape, new THREE.MeshLambertMaterial({ color: colour, ...layer(20) })),
      new THREE.LineSegments(edges, new THREE.LineBasicMaterial({ color: INK })),
    );
    return { node, extremes };
  }

  Bodies.kinds.steps = (model) => {
    const solid = model.heights && block(model.heights, 0xdbe5ff), rest = model.rest && block(model.rest, 0xffe3b3);
    const blocks = [solid, rest].filter(Boolean);
    return {
      group: new THREE.Group().add(...blocks.map(({ node }) => node)),
      points: () => blocks.flatMap(({ node, extremes }) => extremes.map((point) => node.localToWorld(point.clone()))),
      keys: [model.key],
      set(t) {
        if (!solid || !rest) return;
        // The rest is lifted off first, and then stood on its own base.
        const clamp = (value) => Math.min(1, Math.max(0, value)), side = model.rest.length;
        const lift = 0.7 * side * Math.sin(Math.PI * t), aside = 1.35 * side * clamp(1.6 * t - 0.2);
        rest.node.position.set(lift - aside, lift + aside, lift);
        rest.node.quaternion.setFromAxisAngle(vector([1, -1]).normalize(), Math.PI * (1 - clamp(2 * t - 1)));
      },
    };
  };

  function unitCube() {
    const points = [0, 1, 2].flatMap((axis) =>
      [1, -1].flatMap((sign) =>
        SQUARE.map(([u, v]) => vector([0, 1, 2].map((k) => [sign / 2, sign * (u - 0.5), v - 0.5][(k - axis + 3) % 3]))),
      ),
    );
    // Signs stand upright on the sides, and read from the front on top.
    const upright = (axis) => SQUARE.map(([u, v]) => vector(axis === 1 ? [v, u] : [u, v]));
    const uv = [0, 1, 2].flatMap((axis) => [
      ...upright(axis).map((at) => (axis === 1 ? at.setX(1 - at.x) : at)),
      ...upright(axis).map((at) => (axis === 1 ? at.setY(1 - at.y) : at)),
    ]);
    return geometry(points, uv);
  }

  function skin({ colour, sign, hatched }, isLit) {
    const map = texture([0, 0, 32, 32], 4, (pen) => {
      Object.assign(pen, { fillStyle: isLit ? LIT : colour, strokeStyle: "#20242e", lineWidth: 0.5 }).fillRect(0, 0, 32, 32);
      for (let x = -24; hatched && x < 32; x += 8) pen.stroke(new Path2D(`M${x} 0l32 32`));
      Object.assign(pen, { lineWidth: isLit ? 3.5 : 1 }).strokeRect(0, 0, 32, 32);
      Object.assign(pen, { fillStyle: "#20242e", font: "600 18px system-ui, sans-serif" }).fillText(sign ?? "", 16, 17);
    });
    return new THREE.MeshLambertMaterial({ map });
  }

  // On the floor, pointing at the front.
  function arrow(places, front) {
    const out = vector(front).normalize(), aside = vector([-out.y, out.x]), middle = mean(places);
    const reach = Math.max(...places.map((place) => place.clone().sub(middle).dot(out))) + 0.8;
    middle.z = Math.min(...places.map(({ z }) => z)) - 0.5;
    const outline = [[0, 0], [0.45, 0.3], [0.45, -0.3], [0.4, 0.1], [1, 0.1], [1, -0.1], [0.4, 0.1], [1, -0.1], [0.4, -0.1]];
    const points = outline.map(([u, v]) => middle.clone().addScaledVector(out, reach + u).addScaledVector(aside, v));
    return { points, mesh: new THREE.Mesh(geometry(points), new THREE.MeshBasicMaterial({ color: INK, side: THREE.DoubleSide })) };
  }

  Bodies.kinds.cubes = (model) => {
    const shape = unitCube(), skins = {}, group = new THREE.Group();
    const cells = model.cells.map((cell) => ({ ...cell, at: vector(cell.at), mesh: new THREE.Mesh(shape) }));
    const corners = Array.from({ length: 8 }, (_, k) => vector([k & 1, (k >> 1) & 1, k >> 2]).subScalar(0.5));
    const front = model.front && arrow(cells.map(({ at }) => at), model.front);
    group.add(...cells.map(({ mesh }) => mesh), ...(front ? [front.mesh] : []));
    return {
      group,
      keys: cells.map(({ key }) => key),
      points: () => [
        ...cells.flatMap(({ mesh }) => corners.map((corner) => corner.clone().applyMatrix4(mesh.matrixWorld))),
        ...(front?.points ?? []).map((point) => group.localToWorld(point.clone())),
      ],
      set(t) {
        for (const { mesh, at, moves } of cells) mesh.position.copy(at).addScaledVector(vector(model.slide), moves ? t : 0);
      },
      light(keys) {
        for (const { mesh, role, key } of cells) {
          const isLit = keys.includes(key);
          mesh.material = skins[[role, isLit]] ??= skin(ROLES[role], isLit);
          fade(mesh.material, isLit ? 1 : keys.length ? GHOST : (ROLES[role].opacity ?? 1));
        }
      },
      // Of the quarter turns on the floor, the first that brings those cubes to the near side. Those in sight stay as drawn.
      aim(keys, attitude, position) {
        if (cells.every(({ key, role }) => role === "seen" || !keys.includes(key))) return {};
        const [meant, all] = [cells.filter(({ key }) => keys.includes(key)), cells].map((some) => mean(some.map(({ at }) => at)));
        const held = attitude(position), up = vector([0, 0, 1]).applyQuaternion(held);
        const offset = meant.sub(all).setZ(0).applyQuaternion(held);
        const turns = [0, 1, -1, 2].map((quarters) => new THREE.Quaternion().setFromAxisAngle(up, (quarters * Math.PI) / 2));
        return { turn: turns.find((turn) => offset.clone().applyQuaternion(turn).z > -0.3) };
      },
    };
  };
})();
