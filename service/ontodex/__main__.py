from ontodex.cli.main import main

main()
