"""Two steps of TRL's SFT trainer on `curate export --format sft`, on a CPU.

Usage: python trl_sft.py MODEL SFT.parquet OUTPUT_FOLDER
"""

import sys

from datasets import Dataset
from trl import SFTConfig, SFTTrainer

model, export, output = sys.argv[1:]
settings = SFTConfig(
    output,
    max_steps=2,
    per_device_train_batch_size=1,
    max_length=384,
    use_cpu=True,
    bf16=False,
    gradient_checkpointing=False,
    logging_steps=1,
    save_strategy="no",
    report_to="none",
)
SFTTrainer(model, args=settings, train_dataset=Dataset.from_parquet(export)).train()
