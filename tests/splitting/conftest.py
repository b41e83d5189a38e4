from tests.pipeline.conftest import built

__all__ = ["built"]
