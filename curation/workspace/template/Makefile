# Written by `curate init`, and again by `curate upgrade`.
CURATE := sh pipelines/curate

.PHONY: all review sync publish

all:
	$(CURATE) dvc repro

review: all
	$(CURATE) review start

sync:
	$(CURATE) review pull
	$(CURATE) dvc repro
	$(CURATE) review push

# As in: make publish PUBLISH_FLAGS=--allow-draft
publish:
	CURATE_PUBLISH='upload $(PUBLISH_FLAGS)' $(CURATE) dvc repro pipelines/publish/dvc.yaml
