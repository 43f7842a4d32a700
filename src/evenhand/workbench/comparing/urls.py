from django.urls import URLPattern

app_name = "comparing"
urlpatterns: list[URLPattern] = []
