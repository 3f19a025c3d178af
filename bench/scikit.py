"""python bench/scikit.py FILE ROWS COLUMNS, for a file of doubles stored row by row.

Prints the median seconds of a full PCA with scores, then the first ten standard deviations.
"""
import sys
import timeit

import numpy as np
from sklearn.decomposition import PCA

x = np.fromfile(sys.argv[1]).reshape(int(sys.argv[2]), int(sys.argv[3]))
pca = PCA()
pca.fit_transform(x)
times = timeit.repeat(lambda: pca.fit_transform(x), number=1, repeat=7)
print(np.median(times), *np.sqrt(pca.explained_variance_[:10]), sep="\n")
