from logosdb_cli.main import app

app(prog_name="logosdb")
