from allauth.account import views as allauth
from django.contrib.auth.views import PasswordResetConfirmView
from django.urls import path, reverse_lazy

from treadle.accounts import forms, people, views

reset = PasswordResetConfirmView.as_view(
    form_class=forms.PasswordResetForm,
    template_name="accounts/reset.html",
    success_url=reverse_lazy("home"),
    post_reset_login=True,
)

urlpatterns = [
    path("account/", views.account, name="account"),
    path("account/sign-in/", allauth.LoginView.as_view(form_class=forms.SignInForm), name="account_login"),
    path("account/sign-up/", views.sign_up, name="sign-up"),
    path("account/sign-out/", allauth.LogoutView.as_view(), name="account_logout"),
    path("account/inactive/", allauth.AccountInactiveView.as_view(), name="account_inactive"),
    path(
        "account/password/",
        allauth.PasswordChangeView.as_view(form_class=forms.PasswordChangeForm, success_url=reverse_lazy("account")),
        name="account_change_password",
    ),
    path("account/reset/<uidb64>/<token>/", reset, name="reset"),
    path("account/tokens/<uuid:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("join/<slug:secret>/", views.join, name="join"),
    path("admin/people/", people.people, name="people"),
    path("admin/people/<int:user_id>/", people.person, name="person"),
    path("admin/people/<int:user_id>/reset/", people.reset_link, name="reset-link"),
]
