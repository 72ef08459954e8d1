#!/bin/sh
# Ask for as many GPUs as config.json has processes, and add your partition and time limit.
#SBATCH --job-name=filmroom
#SBATCH --gpus=1
#SBATCH --mem=64G
# Two minutes before the limit, the run saves a checkpoint. Submit it again to go on.
#SBATCH --signal=B:TERM@120
exec python3 run.py
