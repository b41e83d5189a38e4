"""Loads `curate export --format verl` and our reward as verl's trainer does. It needs no GPU.

Usage: python verl_check.py MODEL TRAIN.parquet VALIDATION.parquet
"""

import sys

from hydra import compose, initialize_config_module
from transformers import AutoTokenizer
from verl.trainer.ppo.reward import get_custom_reward_fn
from verl.utils.dataset.rl_dataset import RLHFDataset

from curation.scoring.training import rewards

model, train, validation = sys.argv[1:]
# A real run takes the same settings on its command line.
settings = [
    f"data.train_files='{train}'",
    f"data.val_files='{validation}'",
    f"reward.custom_reward_function.path='{rewards.__file__}'",
    "reward.custom_reward_function.name=compute_score",
]
with initialize_config_module("verl.trainer.config", version_base=None):
    config = compose("ppo_trainer", settings)
reward = get_custom_reward_fn(config)
tokenizer = AutoTokenizer.from_pretrained(model)


def earned(row, reply):
    return reward(
        data_source=row["data_source"],
        solution_str=reply,
        ground_truth=row["reward_model"]["ground_truth"],
        extra_info=row["extra_info"],
    )


for file in (config.data.train_files, config.data.val_files):
    dataset = RLHFDataset(file, tokenizer, config.data)
    rows = [dataset[index] for index in range(len(dataset))]
    right = sum(earned(r, f"The answer is {r['reward_model']['ground_truth']}") for r in rows)
    wrong = sum(earned(row, "The answer is $C = -12345$") for row in rows)
    print(f"{file}: {len(rows)} rows. Gold answers earn {right:g}, and wrong ones {wrong:g}.")
    if (right, wrong) != (len(rows), 0):
        sys.exit("Each gold answer must earn 1, and each wrong one 0.")
