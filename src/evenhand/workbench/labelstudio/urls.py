from django.urls import path

from evenhand.workbench.labelstudio import views

app_name = "labelstudio"
urlpatterns = [
    path("", views.health),
    path("health", views.health),
    path("metrics", views.metrics),
    path("setup", views.setup),
    path("predict", views.predict),
    path("webhook", views.webhook),
]
