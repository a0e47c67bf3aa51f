module "counted" {
  source = "./all"
  count  = 2
  name   = "moved-${count.index}"
}

module "keyed" {
  source   = "./all"
  for_each = toset(["a.b \"c\" $${d}"])
  name     = "moved-key"
}

# With no controller running, creating these two would wait for ever.
locals {
  names = ["moved-0", "moved-1"]
}

import {
  for_each = local.names
  to       = module.counted[each.key].kubernetes_persistent_volume.it
  id       = each.value
}

import {
  for_each = local.names
  to       = module.counted[each.key].kubernetes_resource_quota.it
  id       = "${each.value}/it"
}

import {
  to = module.keyed["a.b \"c\" $${d}"].kubernetes_persistent_volume.it
  id = "moved-key"
}

import {
  to = module.keyed["a.b \"c\" $${d}"].kubernetes_resource_quota.it
  id = "moved-key/it"
}
