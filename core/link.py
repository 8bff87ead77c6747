"""A model as text for a URL: its document, compressed. The weights are exact; the covariance is rounded."""

import base64
import json
import zlib

import numpy as np

from .errors import InputError
from .model import Model
from .model_file import correlations, from_document, parse, read_array, to_document

LONGEST_CODE = 32_000
MOST_UNPACKED = 500_000
# The correlations travel as their Cholesky factor in whole 100,000ths, so rounding cannot make them invalid.
FACTOR_SCALE = 100_000
DAMAGED = "The link is damaged or cut short. Ask the sender for it again, or for the model file."

# Words that every model's document has, given to the compressor in advance. Links need it unchanged for ever.
VOCABULARY = (
    b'"Female","Male"],"No","Yes"],diabetes glucose mg/dL years age sex bmi newton batch firth'
    b'{"kind":"category","name":"","label":"","missing":[],"levels":["],"typical":"'
    b'"method":"likelihood","solver":"newton","l2":0.0,"standardize":true,"converged":true,"iterations":'
    b',"log_likelihood":-,"flow":{"in_file":,"eligible":,"used":,"events":,"missing":{"'
    b'}},"filters":[],"notes":[],"title":"","about":"","se":[0.,"factor":[100000,],"weights":[-'
    b'],"covariance":null,"dropped":[],{"format":"logit-lab-model","version":1,"outcome":{"name":"'
    b'","event":["1"],"other":["0"],"label":"","missing":[]},"predictors":[{"kind":"number","name":"'
    b'","label":"","missing":[],"unit":"","low":.0,"quartiles":[.0],"high":.0,"grain":1.0,"is_binary":false,"knots":[]},'
)


def encode(model: Model) -> str:
    document = to_document(model) | {"covariance": None}
    if model.covariance is not None:
        se, correlation = correlations(model.covariance)
        factor = np.linalg.cholesky(correlation + 1e-12 * np.eye(len(se)))
        document["se"] = [float(f"{value:.6g}") for value in se]
        document["factor"] = np.rint(factor[np.tril_indices(len(se))] * FACTOR_SCALE).astype(int).tolist()
    compressor = zlib.compressobj(9, zdict=VOCABULARY)
    packed = compressor.compress(json.dumps(document, separators=(",", ":"), ensure_ascii=False).encode())
    return base64.urlsafe_b64encode(packed + compressor.flush()).decode().rstrip("=")


def decode(code: str) -> Model:
    if len(code) > LONGEST_CODE:
        raise InputError("The link is too long to be a model.")
    decompressor = zlib.decompressobj(zdict=VOCABULARY)
    try:
        text = decompressor.decompress(base64.urlsafe_b64decode(code + "=="), MOST_UNPACKED)
    except (ValueError, zlib.error):
        raise InputError(DAMAGED) from None
    if not decompressor.eof:
        raise InputError("The link unpacks to more than a model can be." if len(text) == MOST_UNPACKED else DAMAGED)
    document = parse(text)
    if "se" in document:
        se, packed = read_array(document["se"], "se").ravel(), read_array(document.get("factor"), "factor")
        if packed.shape != (len(se) * (len(se) + 1) // 2,) or np.abs(packed).max(initial=0) > FACTOR_SCALE:
            raise InputError(DAMAGED)
        factor = np.zeros((len(se), len(se)))
        factor[np.tril_indices(len(se))] = packed / FACTOR_SCALE
        factor *= se[:, None]
        document["covariance"] = (factor @ factor.T).tolist()
    return from_document(document)
