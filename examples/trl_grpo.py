"""Two steps of TRL's GRPO trainer on `curate export --format trl` and our reward, on a CPU.

Usage: python trl_grpo.py MODEL TRL.parquet OUTPUT_FOLDER
"""

import sys

from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

from curation.scoring.training.rewards import answer_reward

model, export, output = sys.argv[1:]
settings = GRPOConfig(
    output,
    max_steps=2,
    per_device_train_batch_size=2,
    num_generations=2,
    # Far too few tokens for a proof, so expect rewards of 0.
    max_completion_length=16,
    use_cpu=True,
    bf16=False,
    gradient_checkpointing=False,
    logging_steps=1,
    save_strategy="no",
    report_to="none",
)
train = Dataset.from_parquet(export)
GRPOTrainer(model, reward_funcs=answer_reward, args=settings, train_dataset=train).train()
