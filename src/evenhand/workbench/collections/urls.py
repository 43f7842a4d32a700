from django.urls import path

from evenhand.workbench.collections import views

app_name = "collections"
urlpatterns = [
    path("", views.list_collections, name="list"),
    path("new/", views.create, name="create"),
    path("<int:number>/", views.show_collection, name="collection"),
    path("<int:number>/documents/<int:document>/", views.show_document, name="document"),
    path("<int:number>/files/", views.add_files, name="files"),
    path("<int:number>/cancel/", views.cancel, name="cancel"),
    path("<int:number>/resume/", views.resume, name="resume"),
    path("<int:number>/share/", views.share, name="share"),
    path("<int:number>/delete/", views.delete, name="delete"),
]
