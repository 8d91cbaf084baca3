# A small perceiver of stepped solids that trains in minutes on one core.
#   python -m foldwise.training.perceiver recipes/perceiver/cpu.yaml --output runs/perceiver
seed: 0
device: cpu
train_solids: 12000
validation_solids: 240
test_solids: 1200
epochs: 11
batch_size: 32
learning_rate: 0.003
network:
  image_size: 64
  encoder_widths: [24, 48, 96]
  encoder_depth: 1
  width: 64
  feed_forward: 128
  layers: 2
  heads: 4
  dropout: 0.0
  max_length: 64
