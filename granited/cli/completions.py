import click
from click.shell_completion import shell_complete


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completions(context: click.Context, shell: str) -> None:
    """Print the completion script for a shell.

    \b
    granited completions bash > ~/.local/share/bash-completion/completions/granited
    granited completions fish > ~/.config/fish/completions/granited.fish
    granited completions zsh > ~/.zfunc/_granited    # a folder in $fpath
    """
    app = context.find_root().command
    shell_complete(app, {}, "granited", "_GRANITED_COMPLETE", f"{shell}_source")
