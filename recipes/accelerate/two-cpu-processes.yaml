# Tries a distributed run on a machine with no GPU. Without MPI, accelerate starts several processes only for the
# MULTI_GPU type; a recipe with trl.use_cpu then joins them over gloo.
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 2
mixed_precision: "no"
use_cpu: false
