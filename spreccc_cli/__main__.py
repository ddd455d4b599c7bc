from spreccc_cli.main import main

main()
