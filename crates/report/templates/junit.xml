<?xml version="1.0" encoding="UTF-8"?>
{% macro count(element) %}{{ cases | selectattr("element", "eq", element) | list | length }}{% endmacro %}
<testsuites>
<testsuite name="{{ suite }}" tests="{{ cases | length }}" failures="{{ count("failure") }}" errors="{{ count("error") }}" skipped="{{ count("skipped") }}">
{% for case in cases %}
<testcase classname="{{ case.class }}" name="{{ case.name }}">
{% if case.element %}
<{{ case.element }}{% if case.kind %} type="{{ case.kind }}"{% endif %} message="{{ case.message }}">
{% for line in case.lines %}
{{ line }}
{% endfor %}
</{{ case.element }}>
{% endif %}
</testcase>
{% endfor %}
</testsuite>
</testsuites>
