from commonbrain.cli import main

main()
