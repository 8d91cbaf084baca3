# The perceiver of stepped solids at the size of the PureSpace paper. It needs a GPU, and has not been run.
#   python -m foldwise.training.perceiver recipes/perceiver/full.yaml --output runs/perceiver-full
# "paper" marks what its supplement states (Table 1 and section 4.2). The rest is our choice.
seed: 0
device: cuda
train_solids: 21208       # paper: 22,408 for training, less the validation set
validation_solids: 1200   # paper
test_solids: 1200         # paper
epochs: 100
batch_size: 32
learning_rate: 1.0e-5     # paper, with AdamW
pretrained_encoder: microsoft/resnet-18
network:
  image_size: 448         # paper
  encoder_widths: [64, 128, 256, 512]
  encoder_depth: 2
  width: 768              # paper
  feed_forward: 2048      # paper
  layers: 6
  heads: 12
  dropout: 0.1
  max_length: 512         # paper
