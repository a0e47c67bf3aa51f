# The configuration that release 0.1.0 applied to write tests/data/released-v2.tfstate.

variable "token" {
  default   = "not-a-real-token"
  sensitive = true
}

resource "kubernetes_service_v1" "balanced" {
  metadata {
    name        = "balanced"
    namespace   = "NAMESPACE"
    annotations = { "example.com/token" = var.token, plain = "1" }
    labels      = { "app.kubernetes.io/name" = "shop" }
  }
  spec {
    type                        = "LoadBalancer"
    load_balancer_class         = "example.com/lb"
    external_traffic_policy     = "Local"
    load_balancer_source_ranges = ["192.0.2.0/24"]
    selector                    = { app = "shop" }
    session_affinity            = "ClientIP"
    session_affinity_config {
      client_ip {
        timeout_seconds = 60
      }
    }
    port {
      name        = "https"
      port        = 443
      target_port = "tls"
    }
    port {
      name     = "dns"
      port     = 53
      protocol = "UDP"
    }
  }
  wait_for_load_balancer = false
  timeouts {
    create = "90s"
    update = "1h30m"
  }
}

resource "kubernetes_service_v1" "each" {
  for_each = { headless = "None", "dual.stack" = null }
  metadata {
    generate_name = "each-"
    namespace     = "NAMESPACE"
    labels        = {}
  }
  spec {
    cluster_ip       = each.value
    ip_family_policy = "RequireDualStack"
    port {
      port = 80
    }
  }
}

resource "kubernetes_service_v1" "alias" {
  metadata {
    name      = "alias"
    namespace = "NAMESPACE"
  }
  spec {
    type          = "ExternalName"
    external_name = "db.example.com"
  }
}

data "kubernetes_service_v1" "balanced" {
  metadata {
    name      = kubernetes_service_v1.balanced.metadata[0].name
    namespace = "NAMESPACE"
  }
}
