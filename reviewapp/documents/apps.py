from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_out


class DocumentsConfig(AppConfig):
    name = "reviewapp.documents"

    def ready(self) -> None:
        from reviewapp.accounts.models import User
        from reviewapp.documents.claims import release_all

        def signed_out(user: User | None, **_: object) -> None:
            if user:
                release_all(user)

        user_logged_out.connect(signed_out, weak=False)
