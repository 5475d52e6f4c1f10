<?xml version="1.0" encoding="UTF-8"?>
{% macro count(verdict) %}{{ runs | selectattr("verdict", "eq", verdict) | list | length }}{% endmacro %}
<testsuites>
<testsuite name="reenact oracle" tests="{{ runs | length }}" failures="{{ count("fail") }}" errors="0" skipped="{{ count("unknown") }}">
{% for run in runs %}
<testcase classname="oracle" name="{{ run.name }}">
{% if run.verdict == "fail" %}
<failure type="invariant" message="{{ run.message }}">
{% for line in run.lines %}
{{ line }}
{% endfor %}
</failure>
{% elif run.verdict == "unknown" %}
<skipped message="{{ run.new_screens }} of {{ run.screens }} screens are too new to judge"/>
{% endif %}
</testcase>
{% endfor %}
</testsuite>
</testsuites>
