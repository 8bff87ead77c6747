"""Give each label of a text column one spelling."""

import re
import unicodedata
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from logitlab.data.reader.grid import trim
from logitlab.data.reader.numerals import respell

# Pairs of one symbol, as in Aa, A/a and AaBb, where the case is the meaning.
GENOTYPE = re.compile(r"(?:([a-z][0-9]?)[-_: ]?\1[ /;,]?|(\w{1,6}) ?[/|] ?\2[ ;,]?){1,6}")


def merge_labels(labels: pa.Array, counts: NDArray[np.int64]) -> tuple[pa.Array, list[tuple[str, str]]]:
    """Each distinct label in its commonest spelling, and the (old, new) pairs that differ visibly."""
    labels = respell(trim(labels), partial(unicodedata.normalize, "NFC"))
    keys = pc.ascii_lower(respell(labels, lambda label: unicodedata.normalize("NFKC", label).casefold()))
    keys = pc.ascii_rtrim(pc.replace_substring(keys, "  ", " "), ".")
    groups = keys.dictionary_encode()
    if len(groups.dictionary) == len(labels):
        return labels, []
    spellings = labels.dictionary_encode().indices.to_numpy()
    uses = np.bincount(spellings, counts)[spellings]
    group = groups.indices.to_numpy()
    by_use = np.lexsort((-uses, group))
    commonest = by_use[np.searchsorted(group[by_use], group)]
    changes = {}
    for position in np.flatnonzero(spellings[commonest] != spellings):
        if GENOTYPE.fullmatch(keys[position].as_py()):
            commonest[position] = position
        else:
            changes[labels[position].as_py()] = labels[commonest[position]].as_py()
    return labels.take(commonest), list(changes.items())
