from allauth.account import views as allauth
from django.contrib.auth.views import PasswordResetConfirmView
from django.urls import path, reverse_lazy

from treadle.accounts import forms

reset = PasswordResetConfirmView.as_view(
    form_class=forms.PasswordResetForm,
    template_name="accounts/reset.html",
    success_url=reverse_lazy("home"),
    post_reset_login=True,
)

urlpatterns = [
    path("account/sign-in/", allauth.LoginView.as_view(form_class=forms.SignInForm), name="account_login"),
    path("account/sign-out/", allauth.LogoutView.as_view(), name="account_logout"),
    path("account/inactive/", allauth.AccountInactiveView.as_view(), name="account_inactive"),
    path(
        "account/password/",
        allauth.PasswordChangeView.as_view(form_class=forms.PasswordChangeForm, success_url=reverse_lazy("account")),
        name="account_change_password",
    ),
    path("account/reset/<uidb64>/<token>/", reset, name="reset"),
]
