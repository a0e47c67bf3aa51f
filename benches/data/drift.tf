# Fifty applications of six objects each, for benches/drift.sh.

terraform {
  required_providers {
    kubernetes = { source = "registry.terraform.io/hashicorp/kubernetes" }
  }
}

locals {
  apps = toset([for number in range(50) : "app-${number}"])
}

resource "kubernetes_deployment_v1" "app" {
  for_each         = local.apps
  wait_for_rollout = false
  metadata { name = each.key }
  spec {
    replicas = 2
    selector { match_labels = { app = each.key } }
    template {
      metadata { labels = { app = each.key } }
      spec {
        container {
          name  = "app"
          image = "example.com/app:1"
          port { container_port = 8080 }
          env_from {
            config_map_ref { name = each.key }
          }
          resources { limits = { cpu = "0.5", memory = "256Mi" } }
          readiness_probe {
            http_get {
              path = "/ready"
              port = 8080
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "app" {
  for_each = local.apps
  metadata { name = each.key }
  spec {
    selector = { app = each.key }
    port {
      port        = 80
      target_port = 8080
    }
  }
}

resource "kubernetes_ingress_v1" "app" {
  for_each = local.apps
  metadata { name = each.key }
  spec {
    rule {
      host = "${each.key}.example.com"
      http {
        path {
          path = "/"
          backend {
            service {
              name = each.key
              port { number = 80 }
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_config_map_v1" "app" {
  for_each = local.apps
  metadata { name = each.key }
  data = { mode = "on", level = "info" }
}

resource "kubernetes_secret_v1" "app" {
  for_each = local.apps
  metadata { name = each.key }
  data = { password = "not-a-real-password" }
}

resource "kubernetes_role_v1" "app" {
  for_each = local.apps
  metadata { name = each.key }
  rule {
    api_groups = [""]
    resources  = ["configmaps"]
    verbs      = ["get", "watch"]
  }
}
