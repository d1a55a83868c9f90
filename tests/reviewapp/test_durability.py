from django.db import connection, transaction

from reviewapp.base.durability import without_waiting_for_disk


def waits_for_disk():
    with connection.cursor() as cursor:
        cursor.execute("SHOW synchronous_commit")
        return cursor.fetchone() == ("on",)


def test_only_the_writes_inside_it_do_not_wait_and_never_those_of_an_outer_transaction(transactional_db):
    with without_waiting_for_disk():
        assert not waits_for_disk()
    assert waits_for_disk()
    with transaction.atomic(), without_waiting_for_disk():
        assert waits_for_disk()
