from reviewapp.accounts import tokens


def test_a_token_names_its_user(reviewer):
    assert tokens.user_for(tokens.issue(reviewer)) == reviewer
