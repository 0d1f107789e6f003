from p2pcats.cli import main

if __name__ == "__main__":
    main(prog_name="p2pcats")
