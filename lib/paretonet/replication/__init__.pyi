from .recorded import recompute as recompute
from .runs import run_many as run_many
from .study import Study as Study
