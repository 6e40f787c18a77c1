from fiveshot.cli.app import main

main()
