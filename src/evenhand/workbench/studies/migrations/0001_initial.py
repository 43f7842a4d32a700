import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import evenhand.workbench.studies.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60, unique=True)),
                ("settings", models.JSONField()),
                (
                    "state",
                    models.CharField(
                        choices=[("draft", "Draft"), ("open", "Open"), ("closed", "Closed")],
                        default="draft",
                        max_length=10,
                    ),
                ),
                (
                    "entry_key",
                    models.CharField(
                        default=evenhand.workbench.studies.models.new_key,
                        max_length=40,
                        unique=True,
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("size", models.PositiveIntegerField(default=0)),
                ("widest", models.PositiveIntegerField(default=1)),
                ("has_gold", models.BooleanField(default=False)),
                ("all_prepared", models.BooleanField(default=False)),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "pseudonym",
                    models.CharField(
                        default=evenhand.workbench.studies.models.new_pseudonym, max_length=30
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("annotator", "Annotator"),
                            ("reviewer", "Reviewer"),
                            ("owner", "Owner"),
                        ],
                        default="annotator",
                        max_length=10,
                    ),
                ),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("finished", "Finished"),
                            ("screened-out", "Screened Out"),
                            ("stopped", "Stopped"),
                        ],
                        default="active",
                        max_length=15,
                    ),
                ),
                ("set_aside", models.BooleanField(default=False)),
                ("consented", models.DateTimeField(null=True)),
                ("qualified", models.BooleanField(default=False)),
                ("survey_answers", models.JSONField(null=True)),
                ("survey_score", models.FloatField(null=True)),
                ("prolific", models.JSONField(null=True)),
                ("position", models.PositiveIntegerField(default=0)),
                ("queue", models.JSONField(default=list)),
                ("done", models.PositiveIntegerField(default=0)),
                ("cursor", models.FloatField(default=0)),
                ("expires", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("annotator", "Annotator"),
                            ("reviewer", "Reviewer"),
                            ("owner", "Owner"),
                        ],
                        max_length=10,
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires", models.DateTimeField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Unit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("full", "Full"),
                            ("gold", "Gold"),
                            ("review", "Review"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("rank", models.FloatField(default=evenhand.workbench.studies.models.new_rank)),
                ("size", models.PositiveSmallIntegerField(default=1)),
                ("taken", models.PositiveIntegerField(default=0)),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="units",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.TextField()),
                ("text", models.TextField()),
                ("metadata", models.JSONField(default=dict)),
                ("pair", models.TextField(default="")),
                ("group", models.TextField(default="")),
                ("is_twin", models.BooleanField(default=False)),
                ("doubts", models.TextField(default="")),
                ("gold", models.JSONField(null=True)),
                ("suggestions", models.JSONField(null=True)),
                ("descriptors", models.JSONField(null=True)),
                ("prepared", models.BooleanField(default=False)),
                ("decision", models.JSONField(null=True)),
                (
                    "decided_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="studies.member",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="studies.study",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="studies.unit",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField(null=True)),
                ("counted", models.BooleanField(default=True)),
                ("revision", models.PositiveIntegerField(default=0)),
                ("answers", models.JSONField(default=dict)),
                ("relations", models.JSONField(null=True)),
                ("skipped", models.BooleanField(default=False)),
                ("seconds", models.FloatField(null=True)),
                ("time", models.TextField(default="")),
                ("suggested_by", models.TextField(default="")),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="studies.item",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="studies.member",
                    ),
                ),
                (
                    "unit",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="studies.unit",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Save",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.PositiveIntegerField()),
                ("key", models.CharField(max_length=64)),
                ("answers", models.JSONField()),
                ("skipped", models.BooleanField()),
                ("used_suggestion", models.BooleanField()),
                ("seconds", models.FloatField(null=True)),
                ("time", models.DateTimeField(auto_now_add=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="saves",
                        to="studies.assignment",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("assignment", "revision"), name="one_save_a_revision"
                    ),
                    models.UniqueConstraint(fields=("assignment", "key"), name="one_save_a_key"),
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="one_member_a_name"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(
                fields=("study", "user"), name="one_member_an_account"
            ),
        ),
        migrations.AddIndex(
            model_name="unit",
            index=models.Index(fields=["study", "state", "rank"], name="pool"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("study", "key"), name="one_item_a_key"),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(fields=["unit", "member"], name="holders"),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                fields=("member", "item"), name="one_assignment_an_item"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                fields=("member", "position"), name="one_item_a_position"
            ),
        ),
    ]
