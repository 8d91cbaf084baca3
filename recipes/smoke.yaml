# Every stage in about a minute on a CPU, with no download. It is too short to learn anything but the form.
model: tiny
tiny: {layers: 2, width: 32, heads: 2}

data:
  generate: {difficulties: [hard], faults: [turned, mirrored], solids: [cube]}
  train_puzzles: 12
  held_out_puzzles: 6

warm_start: {steps: 150, batch_size: 8, learning_rate: 1.0e-2}

grpo:
  rollouts: 4
  states_per_rollout: 4
  states_per_update: 2
  group_size: 8
  checklists_per_device: 8
  learning_rate: 5.0e-4
  max_tokens: 44
  save_every: 2

trl: {use_cpu: true}
policy_temperature: 1.0
