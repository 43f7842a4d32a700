from django.urls import path

from evenhand.workbench.reading import views

app_name = "reading"
urlpatterns = [
    path("", views.editor, name="editor"),
    path("slant/", views.slant, name="slant"),
    path("reply/", views.reply, name="reply"),
    path("audit/", views.audit, name="audit"),
]
