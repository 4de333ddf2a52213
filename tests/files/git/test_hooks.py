import hmac
import subprocess
import sys

import pytest

from copydesk.files.git.hooks import is_signed

# The worked examples in GitHub's documentation and in Standard Webhooks, which GitLab follows.
SECRET = "It's a Secret to Everybody"
DIGEST = "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
STANDARD = {
    "webhook-id": "msg_p5jXN8AQM9LWM0D4loKWxJek",
    "webhook-timestamp": "1614265330",
    "webhook-signature": "v1,old v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
}


@pytest.mark.parametrize(
    ("headers", "body", "secret"),
    [
        ({"X-Hub-Signature-256": f"sha256={DIGEST}"}, b"Hello, World!", SECRET),
        ({"x-gitea-signature": DIGEST}, b"Hello, World!", SECRET),
        (STANDARD, b'{"test": 2432232314}', "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"),
    ],
)
def test_a_signature_holds_for_its_body_and_secret_alone(headers, body, secret):
    assert is_signed(headers, body, secret)
    assert not is_signed(headers, body + b" ", secret)
    assert not is_signed(headers, body, secret[:-1] + "x")


def test_gitlabs_plain_token_must_be_the_secret():
    assert is_signed({"X-Gitlab-Token": SECRET}, b"", SECRET)
    for sent in ("", SECRET[:-1], "é\udcff"):
        assert not is_signed({"X-Gitlab-Token": sent}, b"", SECRET)


def test_nothing_is_signed_without_a_header_or_a_secret():
    assert not is_signed({}, b"", SECRET)
    assert not is_signed(
        {"X-Gitlab-Token": "", "X-Gitea-Signature": hmac.digest(b"", b"", "sha256").hex()}, b"", ""
    )


def test_checking_a_webhook_loads_no_git_or_http_library():
    program = "import sys, copydesk.files.git.hooks; print({'dulwich', 'httpx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
