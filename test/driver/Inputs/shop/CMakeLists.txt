cmake_minimum_required(VERSION 3.20)
project(shop CXX)
add_library(shop OBJECT main.cpp pricing.cpp)
