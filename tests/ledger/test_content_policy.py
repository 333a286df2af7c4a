import pytest


@pytest.mark.parametrize("path", ["/login/", "/no/such/page/", "/projects/fen/members/"])
def test_a_page_may_load_only_this_servers_own_files(lab, path):
    policy = lab.browser.get(path)["Content-Security-Policy"]

    sources = dict(directive.split(" ", 1) for directive in policy.split("; "))
    assert set(sources.values()) == {"'none'", "'self'"}
    assert sources["default-src"] == sources["frame-ancestors"] == sources["base-uri"] == "'none'"
    assert sources["form-action"] == "'self'"
