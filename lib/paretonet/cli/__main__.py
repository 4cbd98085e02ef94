from paretonet.cli import app

app(prog_name="paretonet")
