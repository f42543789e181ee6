# usage: peer.py FILE statsmodels|sklearn
import sys

import pandas as pd

data = pd.read_csv(sys.argv[1])
numbers = [name for name in data if name.startswith("x")]
factors = [name for name in data if name.startswith("f")]
if sys.argv[2] == "statsmodels":
    import statsmodels.formula.api as smf

    fit = smf.ols("y ~ " + " + ".join(numbers + factors), data).fit()
    for name in fit.params.index:
        print(name, fit.params[name], fit.bse[name])
else:
    from scipy import sparse
    from sklearn.linear_model import Ridge
    from sklearn.preprocessing import OneHotEncoder

    design = sparse.hstack([data[numbers].to_numpy(), OneHotEncoder().fit_transform(data[factors])], format="csr")
    for name, estimate in zip(numbers, Ridge(alpha=1e-6, tol=1e-8).fit(design, data["y"]).coef_):
        print(name, estimate)
