from django.urls import path

from evenhand.workbench.comparing import views

app_name = "comparing"
urlpatterns = [
    path("", views.list_runs, name="list"),
    path("<int:number>/", views.show_run, name="run"),
    path("<int:number>/files/<str:name>", views.send_file, name="file"),
    path("<int:number>/validate/", views.validate, name="validate"),
    path("<int:number>/delete/", views.delete, name="delete"),
]
