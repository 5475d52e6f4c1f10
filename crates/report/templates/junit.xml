<?xml version="1.0" encoding="UTF-8"?>
{% macro count(status) %}{{ entries | selectattr("status", "eq", status) | list | length }}{% endmacro %}
<testsuites>
<testsuite name="reenact reproduce" tests="{{ entries | length }}" failures="{{ count("failure") }}" errors="{{ count("error") }}" skipped="{{ count("skipped") }}">
{% for entry in entries %}
<testcase classname="{{ entry.folder }}" name="{{ entry.title }}">
<{{ entry.status }} message="{{ entry.headline }}{% if entry.reason %}: {{ entry.reason }}{% endif %}">
{% for step in entry.steps %}
{{ loop.index }}. {{ step }}
{% endfor %}
</{{ entry.status }}>
</testcase>
{% endfor %}
</testsuite>
</testsuites>
