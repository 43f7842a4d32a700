from django.urls import path

from evenhand.workbench.accounts import views

app_name = "accounts"
urlpatterns = [
    path("login/", views.log_in, name="login"),
    path("logout/", views.log_out, name="logout"),
    path("account/", views.account, name="account"),
    path("account/password/", views.change_password, name="password"),
    path("account/tokens/", views.add_token, name="tokens"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke"),
]
