# For docker-compose.yml.
global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [rules.yml]

scrape_configs:
  - job_name: backstop
    static_configs:
      - targets: ["service:9464"]
