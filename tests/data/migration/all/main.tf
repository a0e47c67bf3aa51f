# One block of every deprecated type that has a twin.

variable "name" {}

resource "kubernetes_api_service" "it" {
  metadata { name = "v1.${var.name}.example.com" }
  spec {
    group                  = "${var.name}.example.com"
    version                = "v1"
    group_priority_minimum = 1
    version_priority       = 1
  }
}

resource "kubernetes_cluster_role" "it" {
  metadata { name = var.name }
  rule {
    api_groups = [""]
    resources  = ["pods"]
    verbs      = ["get"]
  }
}

resource "kubernetes_cluster_role_binding" "it" {
  metadata { name = var.name }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = kubernetes_cluster_role.it.metadata[0].name
  }
  subject {
    kind = "User"
    name = "nobody"
  }
}

resource "kubernetes_config_map" "it" {
  count = 2
  metadata {
    name      = "it-${count.index}"
    namespace = var.name
  }
  data = { mode = "on" }
  lifecycle {
    postcondition {
      condition     = self.data.mode == "on"
      error_message = "The mode is off."
    }
  }
}

resource "kubernetes_daemonset" "it" {
  metadata {
    name      = "it"
    namespace = var.name
  }
  wait_for_rollout = false
  spec {
    selector { match_labels = { app = "it" } }
    template {
      metadata { labels = { app = "it" } }
      spec {
        container {
          name  = "app"
          image = "app:1"
        }
      }
    }
  }
}

resource "kubernetes_default_service_account" "it" {
  metadata {
    name      = "default"
    namespace = var.name
  }
}

resource "kubernetes_deployment" "it" {
  metadata {
    name      = "it"
    namespace = var.name
  }
  wait_for_rollout = false
  spec {
    selector { match_labels = { app = "it" } }
    template {
      metadata { labels = { app = "it" } }
      spec {
        container {
          name  = "app"
          image = "app:1"
        }
      }
    }
  }
}

resource "kubernetes_endpoints" "it" {
  metadata {
    name      = "it"
    namespace = var.name
  }
}

resource "kubernetes_ingress_class" "it" {
  metadata { name = var.name }
  spec {
    controller = "example.com/it"
  }
}

resource "kubernetes_job" "it" {
  metadata {
    name      = "it"
    namespace = var.name
  }
  wait_for_completion = false
  spec {
    template {
      metadata { labels = { app = "it" } }
      spec {
        restart_policy = "Never"
        container {
          name  = "app"
          image = "app:1"
        }
      }
    }
  }
}

resource "kubernetes_limit_range" "it" {
  metadata {
    name      = "it"
    namespace = var.name
  }
  spec {
    limit {
      type = "PersistentVolumeClaim"
      max  = { storage = "9Gi" }
    }
  }
}

resource "kubernetes_mutating_webhook_configuration" "it" {
  metadata { name = var.name }
  # With no rules, it is never called.
  webhook {
    name                      = "a.example.com"
    admission_review_versions = ["v1"]
    side_effects              = "None"
    client_config {
      service {
        name      = "none"
        namespace = var.name
      }
    }
  }
}

resource "kubernetes_namespace" "it" {
  metadata { name = "${var.name}-own" }
}

resource "kubernetes_network_policy" "it" {
  metadata {
    name      = "it"
    namespace = var.name
  }
  spec {
    policy_types = ["Ingress"]
    pod_selector {}
  }
}

resource "kubernetes_persistent_volume" "it" {
  metadata { name = var.name }
  spec {
    access_modes = ["ReadWriteOnce"]
    capacity     = { storage = "1Gi" }
    persistent_volume_source {
      host_path { path = "/it" }
    }
  }
}

resource "kubernetes_persistent_volume_claim" "it" {
  metadata {
    name      = "it"
    namespace = var.name
  }
  wait_until_bound = false
  spec {
    access_modes = ["ReadWriteOnce"]
    resources { requests = { storage = "1Gi" } }
  }
}

resource "kubernetes_pod" "it" {
  metadata {
    name      = "it"
    namespace = var.name
  }
  target_state = ["Pending"]
  spec {
    container {
      name  = "app"
      image = "app:1"
    }
  }
}

resource "kubernetes_priority_class" "it" {
  metadata { name = var.name }
  value = 1
}

resource "kubernetes_replication_controller" "it" {
  metadata {
    name      = "it"
    namespace = var.name
  }
  spec {
    replicas = 0
    selector = { app = "it" }
    template {
      metadata { labels = { app = "it" } }
      spec {
        container {
          name  = "app"
          image = "app:1"
        }
      }
    }
  }
}

resource "kubernetes_resource_quota" "it" {
  metadata {
    name      = "it"
    namespace = var.name
  }
  spec {
    hard = { "count/widgets.example.com" = "1" }
  }
}

resource "kubernetes_role" "it" {
  metadata {
    name      = "it"
    namespace = var.name
  }
  rule {
    api_groups = [""]
    resources  = ["pods"]
    verbs      = ["get"]
  }
}

resource "kubernetes_role_binding" "it" {
  metadata {
    name      = "it"
    namespace = var.name
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Role"
    name      = kubernetes_role.it.metadata[0].name
  }
  subject {
    kind = "User"
    name = "nobody"
  }
}

resource "kubernetes_secret" "it" {
  for_each = toset(["a", "b"])
  metadata {
    name      = each.key
    namespace = var.name
  }
  data = { mode = kubernetes_config_map.it[0].data.mode }
}

resource "kubernetes_service" "it" {
  metadata {
    name      = "web"
    namespace = var.name
  }
  spec {
    port { port = 80 }
  }
}

resource "kubernetes_service_account" "it" {
  metadata {
    name      = "it"
    namespace = var.name
  }
}

resource "kubernetes_stateful_set" "it" {
  metadata {
    name      = "it"
    namespace = var.name
  }
  wait_for_rollout = false
  spec {
    service_name = "web"
    selector { match_labels = { app = "it" } }
    template {
      metadata { labels = { app = "it" } }
      spec {
        container {
          name  = "app"
          image = "app:1"
        }
      }
    }
  }
}

resource "kubernetes_storage_class" "it" {
  metadata { name = var.name }
  storage_provisioner = "example.com/it"
}

resource "kubernetes_validating_webhook_configuration" "it" {
  metadata { name = var.name }
  # With no rules, it is never called.
  webhook {
    name                      = "a.example.com"
    admission_review_versions = ["v1"]
    side_effects              = "None"
    client_config {
      service {
        name      = "none"
        namespace = var.name
      }
    }
  }
}

data "kubernetes_config_map" "it" {
  metadata {
    name      = kubernetes_config_map.it[0].metadata[0].name
    namespace = var.name
  }
}

data "kubernetes_namespace" "it" {
  metadata { name = var.name }
}

data "kubernetes_persistent_volume_claim" "it" {
  metadata {
    name      = kubernetes_persistent_volume_claim.it.metadata[0].name
    namespace = var.name
  }
}

data "kubernetes_pod" "it" {
  metadata {
    name      = kubernetes_pod.it.metadata[0].name
    namespace = var.name
  }
}

data "kubernetes_service" "it" {
  metadata {
    name      = kubernetes_service.it.metadata[0].name
    namespace = var.name
  }
}

data "kubernetes_service_account" "it" {
  metadata {
    name      = kubernetes_service_account.it.metadata[0].name
    namespace = var.name
  }
}

data "kubernetes_secret" "it" {
  metadata {
    name      = kubernetes_secret.it["a"].metadata[0].name
    namespace = var.name
  }
}

data "kubernetes_storage_class" "it" {
  metadata { name = kubernetes_storage_class.it.metadata[0].name }
}
