# The conda route, from this folder: conda env create -f environment.yml
# The versions are those of uv.lock for this Python; pip supplies the ones that conda-forge lacks.
name: paretonet
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - numpy=2.4.6
  - scipy=1.17.1
  - scikit-learn=1.9.1
  - papermill=2.7.0
  - ipykernel=7.4.0
  - pip
  - pip:
      - jupyterlab==4.7.0
      - pandas==3.1.2
      - seaborn==0.13.2
      - matplotlib==3.11.2
      - numba==0.68.1
      - moocore==0.3.2
      - -e .
