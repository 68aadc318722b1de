"""A site's history in SQLite: changes of state, crossings, flows and gaps."""

from edgecount_runtime.store.database import spare_space
from edgecount_runtime.store.format import is_store
from edgecount_runtime.store.overlap import agreed, shared_names
from edgecount_runtime.store.reading import Gap, StoreReader, Stream
from edgecount_runtime.store.states import State, mean_spaces, site_spaces
from edgecount_runtime.store.writing import DEFAULT_KEEP, Store

__all__ = [
    "DEFAULT_KEEP",
    "Gap",
    "State",
    "Store",
    "StoreReader",
    "Stream",
    "agreed",
    "is_store",
    "mean_spaces",
    "shared_names",
    "site_spaces",
    "spare_space",
]
