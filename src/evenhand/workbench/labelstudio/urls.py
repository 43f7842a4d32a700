from django.urls import URLPattern

app_name = "labelstudio"
urlpatterns: list[URLPattern] = []
