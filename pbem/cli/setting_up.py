"""Commands that set up an installation and its mailbox: `init`, `login` and `doctor`."""

import os
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.app import EXIT_FAILURE, app, open_installation
from pbem.engine.refusal import Refusal
from pbem.installation.creating import check_not_installed, install
from pbem.installation.credentials import read_secret
from pbem.installation.private_files import CLIENT_SECRET_FILE
from pbem.installation.settings import load_settings
from pbem.mail.addresses import read_address
from pbem.mail.providers import find_provider, guess_provider
from pbem.server import accounts
from pbem.server.accounts import CHOICES, OTHER, Account, read_provider, url_from

PasswordFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Holds the (app) password. - is standard input."),
]
ClientSecretFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Holds Google's OAuth2 client secret.")
]


@app.command()
def init(
    context: typer.Context,
    address: Annotated[str, typer.Option(help="The league's mail address.")] = "",
    commissioner: Annotated[str, typer.Option(help="Your own mail address.")] = "",
    provider: Annotated[str, typer.Option(help="gmail, fastmail, microsoft, other or none.")] = "",
    password_file: PasswordFile = None,
    imap_url: Annotated[str, typer.Option(help="Such as imaps://imap.example.org.")] = "",
    smtp_url: Annotated[str, typer.Option(help="Such as smtps://smtp.example.org.")] = "",
    listen_url: Annotated[str, typer.Option(help="Such as lmtp://127.0.0.1:2424.")] = "",
    user: Annotated[str, typer.Option(help="The login's name, if not the address.")] = "",
    client_id: Annotated[str, typer.Option(help="Your app's, to log in by OAuth2.")] = "",
    client_secret_file: ClientSecretFile = None,
    plus_addressing: Annotated[
        bool | None, typer.Option(help="Whether mail to league+anything@ arrives.")
    ] = None,
) -> None:
    """Create pbem.toml, the database and the secret. Asks questions only on a terminal."""
    home = context.obj.home
    check_not_installed(home)
    address = _address(address, "--address", "The league's mail address")
    commissioner = _address(commissioner, "--commissioner", "Your own mail address")
    password, client_secret = _secret_in(password_file), _secret_in(client_secret_file)
    account = Account(
        address, provider, imap_url, smtp_url, listen_url, user, client_id, plus_addressing
    )
    if sys.stdin.isatty() and not password:
        password = _ask_about_account(account)
    more = account.settings(has_password=bool(password))
    install(home, context.obj.clock, address, commissioner, more)
    settings = load_settings(home)
    if password and settings.password_file:
        accounts.keep_password(home, settings, password)
    if client_secret:
        accounts.keep_client_secret(home, client_secret)
    print(f"pbem is set up in {home}.")
    if not settings.smtp_url:
        print(f"No SMTP server is set, so its mail is written to {home / 'outbox'}.")
    if settings.oauth_client_id or (settings.password_file and not password):
        print("Next: pbem login")
    elif settings.smtp_url or settings.imap_url:
        print("Next: pbem doctor")
    else:
        print("Next: pbem league create spring --game bloodbowl")


@app.command()
def login(
    context: typer.Context,
    password_file: PasswordFile = None,
    client_secret_file: ClientSecretFile = None,
) -> None:
    """Sign in to the mailbox by OAuth2, or store its new password. Needs no browser here."""
    with open_installation(context) as installation:
        home, settings = installation.home, installation.settings
        if not settings.oauth_client_id:
            accounts.check_takes_password(settings)
            password = _required_secret(
                password_file, "--password-file", "The mailbox's (app) password"
            )
            accounts.keep_password(home, settings, password)
        elif password_file:
            raise Refusal("pbem.toml has oauth_client_id, so no password is used. Leave it out.")
        else:
            lacks_secret = settings.provider == "gmail" and not (home / CLIENT_SECRET_FILE).exists()
            if client_secret_file or lacks_secret:
                secret = _required_secret(
                    client_secret_file, "--client-secret-file", "The client secret"
                )
                accounts.keep_client_secret(home, secret)
            accounts.sign_in(installation, _show_code, _visit)
    print("The login is stored. Next: pbem doctor")


@app.command()
def doctor(
    context: typer.Context,
    wait: Annotated[int, typer.Option(min=0, help="Seconds to wait for the test mail.")] = 90,
    pipe: Annotated[
        bool, typer.Option("--pipe", help="A mail server hands the mail to `pbem deliver`.")
    ] = False,
) -> None:
    """Check the settings, files, database, logins, TLS and a mail's round trip."""
    from pbem.server.doctor import examine

    failures = 0
    for finding in examine(context.obj.home, context.obj.clock, wait, pipe=pipe):
        failures += finding.verdict == "FAILED"
        heading = f"{finding.verdict:<7}{finding.topic:<11}"
        lines = textwrap.wrap(finding.text, 61, break_long_words=False, break_on_hyphens=False)
        print(heading, f"\n{'':<{len(heading)}} ".join(lines), flush=True)
    if failures:
        print("\nMend what FAILED, and run `pbem doctor` again.")
        raise typer.Exit(EXIT_FAILURE)
    print("\nAll is well.")


def _ask_about_account(account: Account) -> str:
    """Fills in what the options left open. Returns the password, if there is to be one."""
    urls = [account.imap_url, account.smtp_url, *map(os.getenv, ["PBEM_IMAP_URL", "PBEM_SMTP_URL"])]
    if account.client_id or (any(urls) and not account.provider):
        return ""
    if not account.provider:
        print("With none, pbem uses no mail server, and writes its mail to a folder.")
        question = f"Who hosts {account.address}? ({', '.join(CHOICES)})"
        guess = guess_provider(account.address) or OTHER
        account.provider = _ask(question, read_provider, guess)
    if account.provider == OTHER:
        _ask_for_servers(account)
    elif known := find_provider(account.provider.lower(), account.address):
        print(textwrap.fill(known.advice, 79, break_long_words=False))
        if not known.takes_passwords:
            account.client_id = _ask("Application (client) ID", str)
            return ""
    else:
        return ""
    return _ask("Password (not shown)", str, hidden=True)


def _ask_for_servers(account: Account) -> None:
    domain = account.address.partition("@")[2]
    print("Your provider's help pages give its servers. Add a port if they do: host:587.")
    account.imap_url = account.imap_url or _ask(
        "IMAP server", lambda host: url_from(host, "imap_url"), f"imap.{domain}"
    )
    account.smtp_url = account.smtp_url or _ask(
        "SMTP server", lambda host: url_from(host, "smtp_url"), f"smtp.{domain}"
    )
    account.user = account.user or _ask("User name", str, account.address)


def _ask(
    question: str, read: Callable[[str], str], default: str | None = None, *, hidden: bool = False
) -> str:
    while True:
        try:
            return read(typer.prompt(question, default, hide_input=hidden).strip())
        except Refusal as refusal:
            print(refusal)


def _address(given: str, option: str, question: str) -> str:
    if not given and not sys.stdin.isatty():
        raise typer.BadParameter("it is needed where there is no terminal", param_hint=option)
    return read_address(given) if given else _ask(question, read_address)


def _secret_in(file: Path | None) -> str:
    if file == Path("-"):
        return read_secret(sys.stdin.buffer.read(), "Standard input")
    try:
        return read_secret(file.read_bytes(), file) if file else ""
    except OSError as fault:  # unnamed, since what was typed may be the secret itself
        raise Refusal(
            f"The file with the password or secret can't be read ({fault.strerror}). "
            "Give the name of a file that holds it, or - for standard input."
        ) from None


def _required_secret(file: Path | None, option: str, question: str) -> str:
    if not file and not sys.stdin.isatty():
        raise Refusal(f"{question} is needed. Give {option}, or run this on a terminal.")
    return _secret_in(file) or _ask(f"{question} (not shown)", str, hidden=True)


def _show_code(page: str, code: str) -> None:
    print(f"On any device, open {page} and enter the code {code}")
    print("Sign in there as the league's mailbox. Waiting...", flush=True)


def _visit(link: str) -> str:
    print(f"On any device, open this link and sign in as the league's mailbox:\n\n{link}\n")
    print("You will end at a page that can't load. Paste its whole address here.", flush=True)
    return sys.stdin.readline()
