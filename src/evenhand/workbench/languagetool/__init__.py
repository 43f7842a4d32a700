"""LanguageTool's HTTP API, so that editor plug-ins that speak it can use Evenhand."""
