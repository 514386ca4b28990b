from semshift.cli import main

main()
