seed: 0
device: cpu
train_solids: 4
validation_solids: 2
test_solids: 2
epochs: 1
batch_size: 2
learning_rate: 0.003
pretrained_encoder: null
network:
  {image_size: 32, encoder_widths: [4], encoder_depth: 1, width: 8, feed_forward: 8, layers: 1, heads: 2, dropout: 0.0,
   max_length: 64}
